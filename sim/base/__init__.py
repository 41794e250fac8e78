"""What every other folder uses: errors, files, notices, arguments and statistics."""
