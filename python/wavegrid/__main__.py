"""`python -m wavegrid` is the `wavegrid` command."""

from _wavegrid_command import main

if __name__ == "__main__":
    main()
