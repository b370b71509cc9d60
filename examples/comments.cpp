// Open this file in an editor, and ask for a code action or a hover on each comment in main.
#include <iostream>
#include <vector>

int main() {
    int count = 0;
    std::vector<int> scores;
    // read count

    // read count numbers into scores

    // sort scores from highest to lowest

    // print scores, separated by spaces
}
