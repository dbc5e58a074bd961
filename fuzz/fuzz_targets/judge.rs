//! The inputs of the eight judge problems. The first byte picks the problem.
#![no_main]

use gridwave_cli::answer_for_fuzzing;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&problem, input)) = bytes.split_first() else {
        return;
    };
    let answer = answer_for_fuzzing(problem, input);
    // An answer is whole lines of numbers or IMPOSSIBLE.
    if let Some(answer) = &answer {
        let text = str::from_utf8(answer).unwrap();
        let is_word =
            |word: &str| word == "IMPOSSIBLE" || word.parse::<i32>().is_ok_and(|n| n >= -1);
        assert!(text.is_empty() || text.ends_with('\n'), "{text:?}");
        assert!(
            text.lines().all(|line| line.split(' ').all(is_word)),
            "{text:?}"
        );
    }
    // Line ends make no difference.
    if input.is_ascii() && !input.contains(&0) {
        let crlf = str::from_utf8(input).unwrap().replace('\n', "\r\n");
        assert_eq!(answer_for_fuzzing(problem, crlf.as_bytes()), answer);
    }
});
