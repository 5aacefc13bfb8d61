// Linked into a copy of the fake driver, to make it import a DLL.
int does_nothing(void);
int calls_the_library(void) { return does_nothing(); }
