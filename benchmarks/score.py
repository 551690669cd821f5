"""Wall time and peak memory of `tdsc score`.

python -m benchmarks.score INPUT... --output STORE
"""

import json
import sys

from benchmarks.measuring import measure_score

if __name__ == "__main__":
    measured = measure_score(*sys.argv[1:])
    print(json.dumps(measured.summary, indent=2), measured, sep="\n")
