// Baekjoon 4179 as a good contestant writes it: the fire and the walker take turns, a step at a
// time, on the map itself, and the search stops as soon as the walker is out.
#include <iostream>
#include <queue>
#include <string>
#include <utility>

static std::string board[1000];
static const int DR[] = {0, 1, 0, -1}, DC[] = {1, 0, -1, 0};

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int rows, cols;
    std::cin >> rows >> cols;
    std::queue<std::pair<int, int>> fire, walker;
    for (int r = 0; r < rows; r++) {
        std::cin >> board[r];
        for (int c = 0; c < cols; c++) {
            if (board[r][c] == 'F') fire.push({r, c});
            if (board[r][c] == 'J') walker.push({r, c});
        }
    }
    for (int time = 1; !walker.empty(); time++) {
        for (size_t left = fire.size(); left > 0; left--) {
            auto [r, c] = fire.front();
            fire.pop();
            for (int d = 0; d < 4; d++) {
                int nr = r + DR[d], nc = c + DC[d];
                // Fire that follows the walker's own trail can never overtake it.
                if (nr < 0 || nr >= rows || nc < 0 || nc >= cols || board[nr][nc] != '.') continue;
                board[nr][nc] = 'F';
                fire.push({nr, nc});
            }
        }
        for (size_t left = walker.size(); left > 0; left--) {
            auto [r, c] = walker.front();
            walker.pop();
            for (int d = 0; d < 4; d++) {
                int nr = r + DR[d], nc = c + DC[d];
                if (nr < 0 || nr >= rows || nc < 0 || nc >= cols) {
                    std::cout << time << '\n';
                    return 0;
                }
                if (board[nr][nc] != '.') continue;
                board[nr][nc] = 'J';
                walker.push({nr, nc});
            }
        }
    }
    std::cout << "IMPOSSIBLE\n";
}
