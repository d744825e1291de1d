"""`python run.py STEP …` is `python -m recipe.STEP …` in the checkout's root. spaCy starts steps here."""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    step, *arguments = sys.argv[1:]
    sys.exit(
        subprocess.call([sys.executable, "-m", f"recipe.{step}", *arguments], cwd=Path(__file__).parents[1])
    )
