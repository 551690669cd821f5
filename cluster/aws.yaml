# ray up cluster/aws.yaml
# Replace the account 123456789012 and the ImageId, and create the two instance profiles: see docs/operator/cluster.md.
cluster_name: tdsc
max_workers: 24
idle_timeout_minutes: 5
auth_mode: token

provider:
  type: aws
  region: us-east-1
  cache_stopped_nodes: false  # a stopped node's disk still costs money
  # The launcher's own security group admits only SSH and the cluster's nodes.

auth:
  ssh_user: ubuntu

docker:
  image: 123456789012.dkr.ecr.us-east-1.amazonaws.com/tdsc:0.1.0
  container_name: tdsc

head_node_type: ray.head.default
available_node_types:
  # Runs the jobs' drivers and no workers.
  ray.head.default:
    resources: {CPU: 0}
    node_config:
      InstanceType: m6i.large
      # A current Ubuntu with Docker, the AWS CLI, NVIDIA's Container Toolkit, and a driver new
      # enough for torch's CUDA.
      ImageId: &image ami-00000000000000000
      IamInstanceProfile: {Name: tdsc-head}
      MetadataOptions: &metadata {HttpTokens: required}
      BlockDeviceMappings: &disk
        - DeviceName: /dev/sda1
          Ebs: {VolumeSize: 150, VolumeType: gp3, Encrypted: true}

  # Spot is safe here: a scoring worker that is lost costs only the chunks that it held.
  cpu:
    min_workers: 0
    max_workers: 16
    resources: {CPU: 16}
    node_config:
      InstanceType: c6a.4xlarge
      ImageId: *image
      InstanceMarketOptions: {MarketType: spot}
      IamInstanceProfile: {Name: tdsc-worker}
      MetadataOptions: *metadata
      BlockDeviceMappings: *disk

  # On demand, as one lost node restarts the epoch of every member. With no CPUs on offer, these
  # nodes never start for CPU work.
  gpu:
    min_workers: 0
    max_workers: 8
    resources: {CPU: 0, GPU: 1}
    # By itself Ray adds at most --runtime=nvidia, which gives this image no GPU.
    docker:
      worker_run_options: [--gpus=all]
    node_config:
      InstanceType: g5.xlarge
      ImageId: *image
      IamInstanceProfile: {Name: tdsc-worker}
      MetadataOptions: *metadata
      BlockDeviceMappings: *disk

initialization_commands:
  - >-
    aws ecr get-login-password --region us-east-1
    | docker login --username AWS --password-stdin 123456789012.dkr.ecr.us-east-1.amazonaws.com

# The image has everything.
setup_commands: []
head_setup_commands: []

# The job server runs any code that it is sent, so only an SSH tunnel reaches it.
head_start_ray_commands:
  - ray stop
  - >-
    ulimit -n 65536; ray start --head --port=6379 --dashboard-host=127.0.0.1
    --autoscaling-config=~/ray_bootstrap_config.yaml

worker_start_ray_commands:
  - ray stop
  - ulimit -n 65536; ray start --address=$RAY_HEAD_IP:6379
