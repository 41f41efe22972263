"""Users' arrays, labels and options, in the forms that the core takes."""
