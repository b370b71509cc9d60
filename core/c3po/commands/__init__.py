"""The subcommands of `c3po`. Each imports what is slow to load only when it runs."""
