# Trains a bundle on a cluster of its own, which ends with the job.
# It needs the service account in raycluster.yaml. A retry resumes from the checkpoints on S3.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: tdsc-train
spec:
  entrypoint: >-
    python jobs/train.py configs/papers/mttdsc-dong.yaml features.vectors=default
    --output s3://my-bucket/bundles/mttdsc-dong
  runtimeEnvYAML: |
    env_vars: {TDSC_DATA: "s3://my-bucket/corpora"}
  submissionMode: HTTPMode
  backoffLimit: 1
  activeDeadlineSeconds: 43200
  shutdownAfterJobFinishes: true
  ttlSecondsAfterFinished: 600
  rayClusterSpec:
    rayVersion: "2.61.0"
    authOptions: {mode: token}
    enableInTreeAutoscaling: true
    autoscalerOptions: {version: v2, idleTimeoutSeconds: 60}
    headGroupSpec:
      serviceType: ClusterIP
      rayStartParams: {num-cpus: "0"}
      template:
        metadata: &labels
          labels: {app: tdsc}
        spec:
          serviceAccountName: tdsc
          containers:
            - name: ray
              image: &image 123456789012.dkr.ecr.us-east-1.amazonaws.com/tdsc:0.1.0
              resources:
                limits: {cpu: "2", memory: 8Gi}
    workerGroupSpecs:
      - groupName: gpu
        replicas: 0
        minReplicas: 0
        maxReplicas: 8
        rayStartParams: {num-cpus: "0"}
        template:
          metadata: *labels
          spec:
            serviceAccountName: tdsc
            tolerations:
              - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
            containers:
              - name: ray
                image: *image
                resources:
                  limits: {cpu: "3", memory: 12Gi, nvidia.com/gpu: "1"}
