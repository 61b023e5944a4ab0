"""Records to and from files: JSONL, ADRs, UCMF, CSV and other tools' stores."""
