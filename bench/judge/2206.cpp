// Baekjoon 2206 as a good contestant writes it: a breadth-first search over (cell, wall broken)
// that stops at the goal.
#include <iostream>
#include <queue>
#include <string>

struct State {
    int r, c, broken, cells;
};

static std::string board[1000];
static bool seen[1000][1000][2];
static const int DR[] = {0, 1, 0, -1}, DC[] = {1, 0, -1, 0};

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int rows, cols;
    std::cin >> rows >> cols;
    for (int r = 0; r < rows; r++) std::cin >> board[r];
    std::queue<State> queue;
    queue.push({0, 0, 0, 1});
    seen[0][0][0] = true;
    while (!queue.empty()) {
        auto [r, c, broken, cells] = queue.front();
        queue.pop();
        if (r == rows - 1 && c == cols - 1) {
            std::cout << cells << '\n';
            return 0;
        }
        for (int d = 0; d < 4; d++) {
            int nr = r + DR[d], nc = c + DC[d];
            if (nr < 0 || nr >= rows || nc < 0 || nc >= cols) continue;
            int now_broken = broken + (board[nr][nc] == '1');
            if (now_broken > 1 || seen[nr][nc][now_broken]) continue;
            seen[nr][nc][now_broken] = true;
            queue.push({nr, nc, now_broken, cells + 1});
        }
    }
    std::cout << "-1\n";
}
