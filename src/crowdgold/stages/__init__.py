"""One module per rule. Each reads the files of earlier stages and writes its own."""
