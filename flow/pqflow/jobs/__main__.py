"""The process that child.run starts."""

import sys

from pqflow.jobs.child import serve

if __name__ == "__main__":
    sys.exit(serve(*map(int, sys.argv[1:])))
