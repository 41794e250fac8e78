"""One function for each command. They import the heavy libraries only when they are called."""
