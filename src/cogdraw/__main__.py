"""`python -m cogdraw`."""

from cogdraw.cli import main

if __name__ == "__main__":
    main()
