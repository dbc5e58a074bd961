//! The inputs of the judge problems. The first byte picks the problem: `A` is the first.
#![no_main]

use gridwave_judge::{PROBLEMS, Problem};

fn answer(problem: &Problem, mut input: &[u8]) -> Option<String> {
    let mut out = Vec::new();
    let result = problem.answer(&mut input, &mut out);
    assert!(
        result.is_ok() || out.is_empty(),
        "bad input got part of an answer"
    );
    result.ok().map(|()| String::from_utf8(out).unwrap())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, input)) = bytes.split_first() else {
        return;
    };
    let problem = &PROBLEMS[usize::from(choice.wrapping_sub(b'A')) % PROBLEMS.len()];
    let found = answer(problem, input);
    // Whatever can be read has an answer and an explanation, and can be written again.
    match problem.read(&mut &input[..]) {
        Ok(boards) => {
            let text = found.as_ref().unwrap();
            assert!(boards.is_empty() || text.ends_with('\n'), "{text:?}");
            problem
                .explain(&boards, true, &mut std::io::sink())
                .unwrap();
            let again = problem.read(&mut problem.text(&boards).as_bytes());
            assert_eq!(again.unwrap(), boards);
        }
        Err(_) => assert_eq!(found, None),
    }
    // Line ends make no difference.
    if let Ok(text) = str::from_utf8(input) {
        assert_eq!(
            answer(problem, text.replace('\n', "\r\n").as_bytes()),
            found
        );
    }
});
