"""Generated training pairs: typed C++ statements, each worded in many ways."""
