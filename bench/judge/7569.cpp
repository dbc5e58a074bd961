// Baekjoon 7569 as a good contestant writes it: one breadth-first search from every ripe tomato.
#include <array>
#include <iostream>
#include <queue>

// 0 is unripe, -1 is empty, and a ripe tomato holds its day plus 1.
static int box[100][100][100];
static const int DL[] = {0, 0, 0, 0, 1, -1}, DR[] = {0, 1, 0, -1, 0, 0}, DC[] = {1, 0, -1, 0, 0, 0};

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int cols, rows, layers, unripe = 0, days = 0;
    std::cin >> cols >> rows >> layers;
    std::queue<std::array<int, 3>> queue;
    for (int l = 0; l < layers; l++)
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++) {
                std::cin >> box[l][r][c];
                unripe += box[l][r][c] == 0;
                if (box[l][r][c] == 1) queue.push({l, r, c});
            }
    while (!queue.empty() && unripe > 0) {
        auto [l, r, c] = queue.front();
        queue.pop();
        for (int d = 0; d < 6; d++) {
            int nl = l + DL[d], nr = r + DR[d], nc = c + DC[d];
            if (nl < 0 || nl >= layers || nr < 0 || nr >= rows || nc < 0 || nc >= cols) continue;
            if (box[nl][nr][nc] != 0) continue;
            days = box[l][r][c];
            box[nl][nr][nc] = days + 1;
            unripe--;
            queue.push({nl, nr, nc});
        }
    }
    std::cout << (unripe > 0 ? -1 : days) << '\n';
}
