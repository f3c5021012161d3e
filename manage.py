#!/usr/bin/env python
from eigengrade.cli import main

if __name__ == "__main__":
    main()
