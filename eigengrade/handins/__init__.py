"""Items for which a student hands in a file: a PDF, a picture or a notebook. Staff mark it."""
