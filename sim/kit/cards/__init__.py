"""Cards within a kernel: finding, moving and counting them, and who knows where they are."""
