// Baekjoon 16946 as a good contestant writes it: label each region once, then add up around each wall.
#include <algorithm>
#include <iostream>
#include <queue>
#include <string>
#include <utility>
#include <vector>

static std::string board[1000];
static int region[1000][1000];
static const int DR[] = {0, 1, 0, -1}, DC[] = {1, 0, -1, 0};
static int rows, cols;

static bool is_open(int r, int c) { return r >= 0 && r < rows && c >= 0 && c < cols && board[r][c] == '0'; }

static int fill(int row, int col, int label) {
    static std::queue<std::pair<int, int>> queue;
    int size = 0;
    region[row][col] = label;
    for (queue.push({row, col}); !queue.empty(); queue.pop(), size++)
        for (int d = 0; d < 4; d++) {
            int nr = queue.front().first + DR[d], nc = queue.front().second + DC[d];
            if (!is_open(nr, nc) || region[nr][nc]) continue;
            region[nr][nc] = label;
            queue.push({nr, nc});
        }
    return size;
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    std::cin >> rows >> cols;
    for (int r = 0; r < rows; r++) std::cin >> board[r];
    std::vector<int> sizes{0};
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++)
            if (is_open(r, c) && !region[r][c]) sizes.push_back(fill(r, c, sizes.size()));
    for (int r = 0; r < rows; r++) {
        std::string line = board[r];
        for (int c = 0; c < cols; c++) {
            if (line[c] == '0') continue;
            int seen[4], total = 1;
            for (int d = 0; d < 4; d++) {
                seen[d] = is_open(r + DR[d], c + DC[d]) ? region[r + DR[d]][c + DC[d]] : 0;
                if (std::find(seen, seen + d, seen[d]) == seen + d) total += sizes[seen[d]];
            }
            line[c] = '0' + total % 10;
        }
        std::cout << line << '\n';
    }
}
