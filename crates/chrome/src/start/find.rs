//! Where browsers and their profiles live on each system.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{Channel, Launch, Result, StartError};

/// A browser that is built on Chromium, for where there is no Chrome.
pub struct Substitute {
    pub name: &'static str,
    /// Paths, and names to look up on PATH.
    linux_programs: &'static [&'static str],
    /// Below the folders for programs.
    windows_program: &'static str,
    /// Below the user's folder for settings: on Linux, on macOS and on Windows.
    profiles: [&'static str; 3],
}

const SUBSTITUTES: [Substitute; 2] = [
    Substitute {
        name: "Microsoft Edge",
        linux_programs: &["/opt/microsoft/msedge/msedge", "microsoft-edge", "microsoft-edge-stable"],
        windows_program: "Microsoft/Edge/Application/msedge.exe",
        profiles: ["microsoft-edge", "Microsoft Edge", "Microsoft/Edge/User Data"],
    },
    Substitute {
        name: "Brave Browser",
        linux_programs: &["/opt/brave.com/brave/brave", "brave-browser", "brave", "/snap/bin/brave"],
        windows_program: "BraveSoftware/Brave-Browser/Application/brave.exe",
        profiles: [
            "BraveSoftware/Brave-Browser",
            "BraveSoftware/Brave-Browser",
            "BraveSoftware/Brave-Browser/User Data",
        ],
    },
];

const FLATPAKS: [&str; 2] = ["com.google.Chrome", "org.chromium.Chromium"];

pub struct Program {
    pub path: PathBuf,
    pub substitute: Option<&'static Substitute>,
    /// For a snap, a folder that both it and we can use. It has a `/tmp` of its own, and no way into hidden folders.
    pub shared_folder: Option<PathBuf>,
}

pub fn program(launch: &Launch) -> Result<Program> {
    let first = |candidates: Vec<PathBuf>| candidates.into_iter().find_map(|candidate| which::which(candidate).ok());
    let found = |path: PathBuf, substitute| Program { shared_folder: snap_folder(&path), path, substitute };
    if let Some(path) = &launch.executable {
        return Ok(found(which::which(path).map_err(|_| StartError::NotExecutable(path.clone()))?, None));
    }
    if let Some(path) = first(chromes(launch.channel)) {
        return Ok(found(path, None));
    }
    if launch.channel == Channel::Stable {
        for substitute in &SUBSTITUTES {
            if let Some(path) = first(substitute.candidates()) {
                return Ok(found(path, Some(substitute)));
            }
        }
    }
    Err(StartError::NotInstalled(launch.channel).into())
}

/// The one for the system that we run on.
pub fn by_system<T>([linux, macos, windows]: [T; 3]) -> T {
    match std::env::consts::OS {
        "macos" => macos,
        "windows" => windows,
        _ => linux,
    }
}

/// Paths, and names to look up on PATH, best first. Under WSL the Windows browser is no candidate: it cannot inherit
/// a Linux pipe.
fn chromes(channel: Channel) -> Vec<PathBuf> {
    let (suffix, product) = (linux_suffix(channel), product(channel));
    let mut all = by_system([
        vec![format!("/opt/google/chrome{suffix}/chrome").into(), format!("google-chrome{suffix}").into()],
        in_applications(&format!("Google {product}")),
        in_program_files(&format!("Google/{product}/Application/chrome.exe")),
    ]);
    if channel == Channel::Stable {
        let mut on_linux = Vec::from(["google-chrome-stable", "chromium", "chromium-browser"].map(PathBuf::from));
        for folder in [dirs::data_dir(), Some("/var/lib".into())].iter().flatten() {
            on_linux.extend(FLATPAKS.map(|id| folder.join("flatpak/exports/bin").join(id)));
        }
        on_linux.extend(["/usr/bin/chromium", "/usr/bin/chromium-browser", "/snap/bin/chromium"].map(PathBuf::from));
        all.extend(by_system([
            on_linux,
            [in_applications("Chromium"), vec!["chromium".into()]].concat(),
            [in_program_files("Chromium/Application/chrome.exe"), vec!["chrome.exe".into()]].concat(),
        ]));
    }
    all
}

impl Substitute {
    fn candidates(&self) -> Vec<PathBuf> {
        let on_linux = self.linux_programs.iter().map(PathBuf::from).collect();
        by_system([on_linux, in_applications(self.name), in_program_files(self.windows_program)])
    }
}

fn in_applications(app: &str) -> Vec<PathBuf> {
    let folders = [Some(PathBuf::from("/")), dirs::home_dir()].into_iter().flatten();
    folders.map(|folder| folder.join(format!("Applications/{app}.app/Contents/MacOS/{app}"))).collect()
}

fn in_program_files(program: &str) -> Vec<PathBuf> {
    let folders = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"].into_iter().filter_map(std::env::var_os);
    folders.map(|folder| program.split('/').fold(PathBuf::from(folder), |path, part| path.join(part))).collect()
}

/// A snap's command is a link to `snap`. Ubuntu's `chromium-browser` is a script that runs one.
fn snap_folder(program: &Path) -> Option<PathBuf> {
    let name = if program.canonicalize().ok()?.file_name()? == "snap" {
        program.file_name()?.to_str()?.to_owned()
    } else {
        let mut script = String::new();
        std::fs::File::open(program).ok()?.take(1 << 16).read_to_string(&mut script).ok()?;
        script.split_once("exec /snap/bin/")?.1.split_whitespace().next()?.to_owned()
    };
    Some(dirs::home_dir()?.join("snap").join(name).join("common"))
}

/// The profiles that a person's own browser may be running on, best first.
pub fn personal_profiles(channel: Channel) -> Vec<PathBuf> {
    let (suffix, product) = (linux_suffix(channel), product(channel));
    let base = if cfg!(windows) { dirs::data_local_dir() } else { dirs::config_dir() };
    let in_base = |folder: &str| base.as_ref().map(|base| base.join(folder));
    let chrome = by_system([
        format!("google-chrome{suffix}"),
        format!("Google/{product}"),
        format!("Google/{product}/User Data"),
    ]);
    let mut all = Vec::from_iter(in_base(&chrome));
    if channel == Channel::Stable {
        all.extend(in_base(by_system(["chromium", "Chromium", "Chromium/User Data"])));
        let confined = [
            "snap/chromium/common/chromium",
            ".var/app/com.google.Chrome/config/google-chrome",
            ".var/app/org.chromium.Chromium/config/chromium",
        ];
        all.extend(dirs::home_dir().iter().flat_map(|home| confined.map(|path| home.join(path))));
        all.extend(SUBSTITUTES.iter().filter_map(|it| in_base(by_system(it.profiles))));
    }
    all
}

fn product(channel: Channel) -> &'static str {
    match channel {
        Channel::Stable => "Chrome",
        Channel::Beta => "Chrome Beta",
        Channel::Dev => "Chrome Dev",
        Channel::Canary if cfg!(windows) => "Chrome SxS",
        Channel::Canary => "Chrome Canary",
    }
}

fn linux_suffix(channel: Channel) -> &'static str {
    match channel {
        Channel::Stable => "",
        Channel::Beta => "-beta",
        Channel::Dev => "-unstable",
        Channel::Canary => "-canary",
    }
}
