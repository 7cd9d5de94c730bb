//! One comparison: whole processes, taken in turn, with their outputs compared first.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use miette::{IntoDiagnostic, Result, WrapErr, ensure};
use wait4::{ResUse, Wait4};

/// A contest with no set number of rounds goes on for about this long.
const TIME_PER_CONTEST: Duration = Duration::from_secs(3);
const ROUNDS: std::ops::RangeInclusive<usize> = 3..=101;
/// A process starts with the peak memory of the one that spawned it, and this program's is far less than xtask's.
pub(super) const GNU_TIME: &str = "/usr/bin/time";

/// What an entrant leaves behind, to be compared with ours. It is removed before each run.
pub(super) enum Product {
    Nothing,
    File(PathBuf),
    Picture(PathBuf),
    /// Patterns for several files.
    Files {
        compared: Vec<String>,
        others: Vec<String>,
    },
}

pub(super) struct Step {
    pub(super) command: Command,
    pub(super) printed_to: Option<PathBuf>,
}

pub(super) struct Entrant {
    name: String,
    /// Run one after the other, and timed together.
    steps: Vec<Step>,
    product: Product,
    status: i32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub(super) cpu: Duration,
    pub(super) wall: Duration,
    pub(super) peak_bytes: u64,
}

/// A command that runs in `folder` and prints nothing. A jar runs as `java -jar`.
pub(super) fn command(
    program: &Path,
    folder: &Path,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Command {
    let is_jar: bool = crate::is_jar(program);
    let mut command = Command::new(if is_jar { Path::new("java") } else { program });
    if is_jar {
        command.arg("-jar").arg(program);
    }
    command.args(arguments).current_dir(folder).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn matching(patterns: &[String]) -> Vec<PathBuf> {
    patterns.iter().flat_map(|pattern| glob::glob(pattern)).flatten().flatten().collect()
}

impl Product {
    fn compared(&self) -> Vec<PathBuf> {
        match self {
            Product::Nothing => Vec::new(),
            Product::File(path) | Product::Picture(path) => vec![path.clone()],
            Product::Files { compared, .. } => matching(compared),
        }
    }

    fn remove(&self) {
        let others: Vec<PathBuf> = if let Product::Files { others, .. } = self { matching(others) } else { Vec::new() };
        self.compared().iter().chain(&others).for_each(|path| _ = fs::remove_file(path));
    }
}

impl Step {
    /// Runs it once more under [`GNU_TIME`], if that is there.
    fn true_peak(&self) -> Option<u64> {
        let mut time = Command::new(GNU_TIME);
        time.args(["-f", "\n%M"]).arg(self.command.get_program()).args(self.command.get_args());
        time.current_dir(self.command.get_current_dir()?).stdin(Stdio::null()).stdout(Stdio::null());
        let kilobytes: u64 = String::from_utf8_lossy(&time.output().ok()?.stderr).lines().last()?.parse().ok()?;
        Some(kilobytes * 1024)
    }
}

impl Entrant {
    pub(super) fn new(name: impl Into<String>, commands: impl Into<Vec<Command>>, product: Product) -> Entrant {
        let steps = commands.into().into_iter().map(|command| Step { command, printed_to: None });
        Entrant::with_steps(name, steps.collect(), product)
    }

    pub(super) fn with_steps(name: impl Into<String>, steps: Vec<Step>, product: Product) -> Entrant {
        Entrant { name: name.into(), steps, product, status: 0 }
    }

    /// For a tool that ends with another exit status than 0 when all is well.
    pub(super) fn ending_with(self, status: i32) -> Entrant {
        Entrant { status, ..self }
    }

    pub(super) fn run(&mut self) -> Result<Cost> {
        self.product.remove();
        let began = Instant::now();
        let mut cost = Cost::default();
        for Step { command, printed_to } in &mut self.steps {
            if let Some(path) = printed_to {
                command.stdout(fs::File::create(path).into_diagnostic()?);
            }
            let ended = command.spawn().and_then(|mut child| child.wait4());
            let used: ResUse = ended.into_diagnostic().wrap_err_with(|| format!("cannot run {command:?}"))?;
            ensure!(used.status.code() == Some(self.status), "{command:?} ended with {}", used.status);
            cost.cpu += used.rusage.utime + used.rusage.stime;
            cost.peak_bytes = cost.peak_bytes.max(used.rusage.maxrss);
        }
        Ok(Cost { wall: began.elapsed(), ..cost })
    }

    fn true_peak(&self) -> Option<u64> {
        self.product.remove();
        self.steps.iter().try_fold(0, |peak, step| Some(step.true_peak()?.max(peak)))
    }

    /// Runs it once, and gives the bytes or pixels that it made.
    pub(super) fn make_product(&mut self) -> Result<Vec<u8>> {
        self.run()?;
        let mut bytes = Vec::<u8>::new();
        for path in self.product.compared() {
            let missing = || format!("{} wrote no {}", self.name, path.display());
            bytes.extend(fs::read(&path).into_diagnostic().wrap_err_with(missing)?);
        }
        ensure!(
            matches!(self.product, Product::Nothing) || !bytes.is_empty(),
            "{} wrote nothing to compare",
            self.name
        );
        if matches!(self.product, Product::Picture(_)) { pixels(&bytes).into_diagnostic() } else { Ok(bytes) }
    }
}

/// Three bytes for each pixel.
fn pixels(png: &[u8]) -> std::result::Result<Vec<u8>, png::DecodingError> {
    let mut decoder = png::Decoder::<std::io::Cursor<&[u8]>>::new(std::io::Cursor::new(png));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader: png::Reader<std::io::Cursor<&[u8]>> = decoder.read_info()?;
    let mut buffer: Vec<u8> = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let samples: usize = reader.next_frame(&mut buffer)?.color_type.samples();
    Ok(buffer.chunks(samples).flat_map(|pixel| pixel.iter().take(3).copied()).collect())
}

/// The median cost of each entrant.
pub(super) fn measure(entrants: &mut [Entrant], rounds: Option<usize>) -> Result<Vec<Cost>> {
    let began = Instant::now();
    let mut costs: Vec<Vec<Cost>> = vec![Vec::new(); entrants.len()];
    let goes_on = |done: usize| match rounds {
        Some(rounds) => done < rounds.max(1),
        None => done < *ROUNDS.start() || (done < *ROUNDS.end() && began.elapsed() < TIME_PER_CONTEST),
    };
    while goes_on(costs[0].len()) {
        for (entrant, costs) in entrants.iter_mut().zip(&mut costs) {
            costs.push(entrant.run()?);
        }
    }
    let median = |(entrant, costs): (&Entrant, &Vec<Cost>)| Cost {
        cpu: middle(costs.iter().map(|cost| cost.cpu)),
        wall: middle(costs.iter().map(|cost| cost.wall)),
        peak_bytes: entrant.true_peak().unwrap_or_else(|| middle(costs.iter().map(|cost| cost.peak_bytes))),
    };
    Ok(entrants.iter().zip(&costs).map(median).collect())
}

pub(super) fn middle<T: Ord + Copy>(values: impl Iterator<Item = T>) -> T {
    let mut sorted: Vec<T> = values.collect();
    sorted.sort();
    sorted[sorted.len() / 2]
}

/// Prints a table. The first entrant is ours, and the others' times are given, and returned, as multiples of its time.
pub(super) fn hold(title: &str, mut entrants: Vec<Entrant>, rounds: Option<usize>) -> Result<Vec<f64>> {
    println!("\n{title}");
    let ours: Vec<u8> = entrants[0].make_product()?;
    for entrant in &mut entrants[1..] {
        let theirs: Vec<u8> = entrant.make_product()?;
        if let Product::Picture(_) = entrant.product {
            // Two machines that started on different cycles show a moving picture at different moments.
            let same: usize = ours.chunks(3).zip(theirs.chunks(3)).filter(|(one, other)| one == other).count();
            println!("  {} has {same} of {} pixels the same", entrant.name, ours.len() / 3);
        } else if !matches!(entrant.product, Product::Nothing) {
            ensure!(theirs == ours, "{} and {title} give other bytes than rasterline", entrant.name);
        }
    }
    let costs: Vec<Cost> = measure(&mut entrants, rounds)?;
    let ratios: Vec<f64> = costs.iter().map(|cost| cost.cpu.div_duration_f64(costs[0].cpu)).collect();
    for ((entrant, cost), ratio) in entrants.iter().zip(&costs).zip(&ratios) {
        let milliseconds: f64 = cost.cpu.as_secs_f64() * 1e3;
        let megabytes: f64 = cost.peak_bytes as f64 / 1e6;
        println!("  {:<32}{milliseconds:>10.2} ms{ratio:>8.2}x{megabytes:>8.1} MB", entrant.name);
    }
    Ok(ratios)
}
