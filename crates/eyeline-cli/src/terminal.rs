//! Colour and progress. Both follow the terminal, and colour follows `NO_COLOR` too.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();
pub const QUIET: Style = Style::new().dimmed();

/// A job that is finished, in the units of its progress.
const WHOLE: u32 = 10_000;

/// Does `work` on each item, and shows progress on standard error if that takes a while. Each job
/// is handed a function to tell what share of it is done. With 0 `threads` there is one for each core.
pub fn in_parallel<T: Sync, R: Send + Sync>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T, &dyn Fn(f64)) -> R + Sync,
) -> Vec<R> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    run_jobs(items.len(), threads, &|index, progress| {
        _ = results[index].set(work(&items[index], progress))
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// Takes a job's number, and a function to tell of its progress.
type Job<'a> = dyn Fn(usize, &dyn Fn(f64)) + Sync + 'a;

fn run_jobs(count: usize, threads: usize, job: &Job<'_>) {
    let (shares, next): (Vec<_>, _) =
        ((0..count).map(|_| AtomicU32::new(0)).collect(), AtomicUsize::new(0));
    let work = || loop {
        let index = next.fetch_add(1, Relaxed);
        let Some(share) = shares.get(index) else { break };
        job(index, &|done| share.store((done * f64::from(WHOLE - 1)) as u32, Relaxed));
        share.store(WHOLE, Relaxed);
    };
    let threads =
        if threads == 0 { thread::available_parallelism().map_or(1, usize::from) } else { threads };
    thread::scope(|scope| {
        let (_running, stopped) = channel::<()>();
        let shares = &shares;
        scope.spawn(move || {
            show(shares, &|wait| stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout));
        });
        thread::scope(|scope| {
            // This thread works too, so all gets done even if the system gives no others.
            (1..threads.min(count))
                .for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
            work();
        });
    });
}

/// A terminal gets one line that is redrawn and then wiped. A log gets a new line now and then.
fn show(shares: &[AtomicU32], is_running_after: &dyn Fn(Duration) -> bool) {
    let redraws =
        io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|it| it != "dumb");
    let (start, mut width) = (Instant::now(), 0);
    while is_running_after(Duration::from_millis(if redraws { 250 } else { 10_000 })) {
        let shares = || shares.iter().map(|share| share.load(Relaxed));
        let (done, all) = (shares().filter(|share| *share == WHOLE).count(), shares().len());
        let percent =
            shares().map(u64::from).sum::<u64>() * 100 / (u64::from(WHOLE) * all.max(1) as u64);
        let (bar, seconds) = ("=".repeat(percent as usize / 5), start.elapsed().as_secs());
        let line = format!("[{bar:<20}] {percent:>3}%, {done} of {all} done, {seconds} s");
        width = line.len();
        _ = if redraws {
            write!(io::stderr(), "\r{line}")
        } else {
            writeln!(io::stderr(), "{line}")
        };
    }
    if redraws && width > 0 {
        _ = write!(io::stderr(), "\r{:width$}\r", "");
    }
}
