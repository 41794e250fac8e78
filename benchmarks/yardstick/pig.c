/* Pig under random play, with as little work as can be: no settings, no counts, and one random word a turn.
 * It shows what any kernel that branches on the players' choices can reach, since each is a guess that half fails.
 *
 *   cc -O3 -march=native -o pig pig.c && ./pig GAMES
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline uint64_t mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

int main(int argc, char **argv) {
    long games = argc > 1 ? atol(argv[1]) : 1000000, second_wins = 0;
    uint64_t stream = 1, next = mix(stream);
    clock_t started = clock();
    for (long game = 0; game < games; game++) {
        long score[2] = {0, 0};
        int p = 1;
        while (score[p] < 100) {
            uint64_t word = next;
            long pot = 0;
            p ^= 1;
            next = mix(stream += 0x9e3779b97f4a7c15);
            while (score[p] + pot < 100 && (int64_t)word < 0) {
                __uint128_t product = (__uint128_t)(word << 1) * 6;
                int die = (product >> 64) + 1;
                word = product;
                pot = die == 1 ? 0 : pot + die;
                if (die == 1) break;
            }
            score[p] += pot;
        }
        second_wins += p;
    }
    printf("{\"wins\": %ld, \"seconds\": %f}\n", games - second_wins, (double)(clock() - started) / CLOCKS_PER_SEC);
}
