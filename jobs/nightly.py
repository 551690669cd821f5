"""The nightly job: `tdsc score`, ending with one line of JSON for a scheduler.

ray job submit --runtime-env=jobs/upload.yaml -- python jobs/nightly.py INPUT... --output STORE
"""

from tdsc.cli.jobs import nightly

if __name__ == "__main__":
    nightly()
