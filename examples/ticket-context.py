#!/usr/bin/env python3
"""Gives Claude the notes on a ticket when a prompt names one, such as SHOP-12."""

import json
import pathlib
import re
import sys

for ticket in sorted(set(re.findall(r"\b[A-Z]+-\d+\b", json.load(sys.stdin)["prompt"]))):
    notes = pathlib.Path("tickets", f"{ticket}.md")
    if notes.exists():
        print(notes.read_text(encoding="utf-8"))
