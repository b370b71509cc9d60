"""`python -m c3po`."""

from c3po.cli import main

if __name__ == "__main__":
    main()
