int area(int side);

int main(int argc, char **) { return area(argc + 2) != 9; }
