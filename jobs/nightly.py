"""The nightly job: `tdsc score`, ending with one line of JSON for a scheduler.

ray job submit --working-dir=. -- python jobs/nightly.py INPUT... --output STORE [OPTION...]
"""

from tdsc.cli.jobs import nightly

if __name__ == "__main__":
    nightly()
