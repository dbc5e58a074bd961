// Baekjoon 14940 as a good contestant writes it: one breadth-first search from the goal.
#include <iostream>
#include <queue>
#include <utility>

static int steps[1000][1000];
static const int DR[] = {0, 1, 0, -1}, DC[] = {1, 0, -1, 0};

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int rows, cols;
    std::cin >> rows >> cols;
    std::queue<std::pair<int, int>> queue;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            int cell;
            std::cin >> cell;
            steps[r][c] = cell == 1 ? -1 : 0;
            if (cell == 2) queue.push({r, c});
        }
    while (!queue.empty()) {
        auto [r, c] = queue.front();
        queue.pop();
        for (int d = 0; d < 4; d++) {
            int nr = r + DR[d], nc = c + DC[d];
            if (nr < 0 || nr >= rows || nc < 0 || nc >= cols || steps[nr][nc] != -1) continue;
            steps[nr][nc] = steps[r][c] + 1;
            queue.push({nr, nc});
        }
    }
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) std::cout << steps[r][c] << (c + 1 < cols ? ' ' : '\n');
}
