// Stands for any library that a driver or a program needs beside it.
int does_nothing(void) { return 0; }
