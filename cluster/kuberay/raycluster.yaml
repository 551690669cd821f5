# The cluster that stays up: one small head, and workers only while there is work.
# Replace the image and the role. docs/operator/cluster.md has the steps.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: tdsc
  annotations:
    eks.amazonaws.com/role-arn: arn:aws:iam::123456789012:role/tdsc-worker
---
# The job server runs any code that it is sent. Only Ray's pods, the schedule and KubeRay reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tdsc
spec:
  podSelector:
    matchLabels: {app: tdsc}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: tdsc}
        - namespaceSelector: {}
          podSelector:
            matchLabels: {app.kubernetes.io/component: kuberay-operator}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: tdsc
spec:
  rayVersion: "2.61.0"
  authOptions: {mode: token}  # KubeRay puts the token in the Secret `tdsc`
  enableInTreeAutoscaling: true
  autoscalerOptions: {version: v2, idleTimeoutSeconds: 300}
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
            env:
              - name: TDSC_WEBHOOK
                valueFrom:
                  secretKeyRef: {name: tdsc-webhook, key: address, optional: true}
            resources:
              limits: {cpu: "2", memory: 8Gi}
  workerGroupSpecs:
    - groupName: cpu
      replicas: 0
      minReplicas: 0
      maxReplicas: 16
      rayStartParams: {}
      template:
        metadata: *labels
        spec:
          serviceAccountName: tdsc
          containers:
            - name: ray
              image: *image
              resources:
                limits: {cpu: "16", memory: 32Gi}
    # With no CPUs on offer, these pods never start for CPU work.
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
