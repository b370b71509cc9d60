"""What the other stages need to know of C++: syntax, types, scopes and the standard library."""
