"""The training job: `tdsc train` on a Ray cluster.

ray job submit --runtime-env=jobs/upload.yaml -- python jobs/train.py CONFIG --output BUNDLE
"""

from tdsc.cli.jobs import train

if __name__ == "__main__":
    train()
