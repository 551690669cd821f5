# Submits the nightly job to the cluster in raycluster.yaml, and waits for it.
# This is a plain CronJob because KubeRay's RayCronJob cannot forbid runs that overlap.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: tdsc-nightly
spec:
  schedule: "0 4 * * *"
  timeZone: America/New_York
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # A second try would fail for the same reason as most first ones, and alert twice.
      backoffLimit: 0
      activeDeadlineSeconds: 82800
      template:
        metadata:
          labels: {app: tdsc}
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          containers:
            - name: submit
              image: 123456789012.dkr.ecr.us-east-1.amazonaws.com/tdsc:0.1.0
              command: [ray, job, submit, --address=http://tdsc-head-svc:8265, --runtime-env=jobs/upload.yaml, --]
              args:
                # A job that never gets its nodes must fail, or it would hold up every later night.
                - timeout
                - 10h
                - python
                - jobs/nightly.py
                - s3://my-bucket/inbox
                - --output=s3://my-bucket/store
                # The first night that stores a post fixes these two.
                - --targets=configs/watchlists/us-2020.yaml
                - --timezone=America/New_York
                - --report=s3://my-bucket/report.html
              env:
                - name: RAY_AUTH_MODE
                  value: token
                - name: RAY_AUTH_TOKEN
                  valueFrom:
                    secretKeyRef: {name: tdsc, key: auth_token}
              resources:
                limits: {cpu: 500m, memory: 1Gi}
