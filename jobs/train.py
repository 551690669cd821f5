"""The training job: `tdsc train` on a Ray cluster.

ray job submit --working-dir=. -- python jobs/train.py CONFIG [key=value ...] --output BUNDLE
"""

from tdsc.cli.jobs import train

if __name__ == "__main__":
    train()
