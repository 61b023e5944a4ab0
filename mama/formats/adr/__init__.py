"""Architecture decision records: any team's dialect in, MADR out."""
