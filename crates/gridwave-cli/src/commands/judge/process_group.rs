//! A process and all that it starts, so that they can be ended together.

use std::io;
use std::process::{Child, Command};

/// Whatever still runs is ended when this is dropped.
pub struct ProcessGroup(pub Child);

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.end();
        // These fail only if the process is gone already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[cfg(unix)]
mod unix {
    use std::io::IsTerminal;
    use std::os::unix::process::CommandExt;
    use std::sync::{Mutex, MutexGuard, PoisonError};

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::{iterator::Signals, low_level::emulate_default_handler};

    use super::*;

    /// The process group that is running. It is locked while one starts, so that a signal misses none.
    static RUNNING: Mutex<Option<Pid>> = Mutex::new(None);

    fn running() -> MutexGuard<'static, Option<Pid>> {
        RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn end(group: &mut Option<Pid>) {
        if let Some(group) = group.take() {
            // This fails only if the group is empty.
            let _ = kill_process_group(group, Signal::KILL);
        }
    }

    impl ProcessGroup {
        pub fn start(command: &mut Command) -> io::Result<Self> {
            let mut running = running();
            let child = command.process_group(0).spawn()?;
            *running = Some(Pid::from_child(&child));
            Ok(ProcessGroup(child))
        }

        pub fn end(&mut self) {
            end(&mut running());
        }

        /// Ctrl-C does not reach another process group, so a signal that ends us must end it first.
        pub fn end_on_signals() -> io::Result<()> {
            // Under nohup, which leaves no terminal here, a hangup must stay ignored.
            let has_terminal = io::stdout().is_terminal() || io::stderr().is_terminal();
            let hangup = has_terminal.then_some(SIGHUP);
            let mut signals = Signals::new([SIGINT, SIGQUIT, SIGTERM].into_iter().chain(hangup))?;
            let watch = move || {
                for signal in signals.forever() {
                    let mut running = running();
                    end(&mut running);
                    // This fails only for a signal that it doesn't know.
                    let _ = emulate_default_handler(signal);
                }
            };
            std::thread::Builder::new().spawn(watch).map(drop)
        }
    }
}

#[cfg(not(unix))]
impl ProcessGroup {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        command.spawn().map(ProcessGroup)
    }

    pub fn end(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            let id = self.0.id().to_string();
            // Without this program, the process itself is still ended.
            let _ = Command::new("taskkill")
                .args(["/F", "/T", "/PID", &id])
                .output();
        }
    }

    /// Ctrl-C reaches every process of a console by itself.
    pub fn end_on_signals() -> io::Result<()> {
        Ok(())
    }
}
