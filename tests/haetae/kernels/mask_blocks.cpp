// The arithmetic of a mask as an IP, so that the RTL too meets numbers that no seed would give it.
//
// `in` holds four words for each trial, and `out` receives x, M, both halves of Q, and the verdict.
// Then each scaling has the mode, both halves of S, and M, and gives both halves of G, and |y|.
#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "haetae/sign/gain.hpp"
#include "haetae/sign/trial.hpp"

namespace haetae {

inline void read_cases(const uint64_t *in, uint16_t trials, uint16_t scalings, WordStream &words) {
  read_words(in, 4 * (trials + scalings), words);
}

inline void compute(uint16_t trials, uint16_t scalings, WordStream &in, WordStream &out) {
each_trial:
  for (Countdown left(trials); left.any(); left.step()) {
#pragma HLS pipeline II = 5
    const uint64_t first = in.read();
    const uint64_t second = in.read();
    const uint64_t third = in.read();
    const Draw draw = Draw::of(first, second, third, in.read());
    const Trial trial = run_trial(draw);
    out.write(whole_part(draw));
    out.write(trial.magnitude);
    out.write(trial.square.high);
    out.write(trial.square.low);
    out.write(trial.accepted ? 1 : 0);
  }
each_scaling:
  for (Countdown left(scalings); left.any(); left.step()) {
#pragma HLS pipeline off
    const uint32_t mode = static_cast<uint32_t>(in.read());
    const uint64_t high = in.read();
    const Wide gain = find_gain(mode, {high, in.read()});
    const int32_t size = scaled_size(in.read(), gain);
    out.write(gain.high);
    out.write(gain.low);
    out.write(static_cast<uint64_t>(size));
  }
}

inline void write_answers(WordStream &words, uint16_t trials, uint16_t scalings, uint64_t *out) {
  write_words(words, 5 * trials + 3 * scalings, out);
}

inline void answer(const uint64_t *in, uint64_t *out, uint16_t trials, uint16_t scalings) {
#pragma HLS dataflow
  WordStream cases("cases");
  WordStream answers("answers");
  read_cases(in, trials, scalings, cases);
  compute(trials, scalings, cases, answers);
  write_answers(answers, trials, scalings, out);
}

} // namespace haetae

void mask_blocks(const uint64_t *in, uint64_t *out, uint32_t trials, uint32_t scalings) {
#pragma HLS interface mode = m_axi port = in bundle = gmem offset = slave depth = 4096
#pragma HLS interface mode = m_axi port = out bundle = gmem offset = slave depth = 4096
#pragma HLS interface mode = s_axilite port = in bundle = control
#pragma HLS interface mode = s_axilite port = out bundle = control
#pragma HLS interface mode = s_axilite port = trials bundle = control
#pragma HLS interface mode = s_axilite port = scalings bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  haetae::answer(in, out, static_cast<uint16_t>(trials), static_cast<uint16_t>(scalings));
}
