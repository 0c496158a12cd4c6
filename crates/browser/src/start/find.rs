//! Where Chrome and its profiles live on each system.

use std::path::PathBuf;

use super::failure;
use crate::{Channel, Launch, Result};

pub fn executable(launch: &Launch) -> Result<PathBuf> {
    if let Some(path) = &launch.executable {
        return which::which(path).map_err(|_| {
            let cause = format!("No executable file at {}.", path.display());
            failure(cause, "Correct --executablePath, or leave it out to search the usual places.")
        });
    }
    candidates(launch.channel).into_iter().find_map(|candidate| which::which(candidate).ok()).ok_or_else(|| {
        failure(
            format!(
                "Found no Chrome or Chromium of the {} channel in the usual places or on PATH.",
                launch.channel.name()
            ),
            "Install one (on Debian: apt install chromium), or name it with --executablePath.",
        )
    })
}

/// Paths, and names to look up on PATH, best first. Under WSL the Windows browser is no candidate: it cannot inherit
/// a Linux pipe.
fn candidates(channel: Channel) -> Vec<PathBuf> {
    let stable = channel == Channel::Stable;
    let chromium = |name| stable.then_some(name);
    if cfg!(target_os = "macos") {
        let apps = [Some(format!("Google {}", product(channel))), chromium("Chromium").map(String::from)];
        let folders = [Some(PathBuf::from("/")), dirs::home_dir()];
        let inside = |app: String| {
            folders
                .iter()
                .flatten()
                .map(move |folder| folder.join(format!("Applications/{app}.app/Contents/MacOS/{app}")))
        };
        apps.into_iter().flatten().flat_map(inside).chain(chromium("chromium").map(PathBuf::from)).collect()
    } else if cfg!(windows) {
        let products = [Some(format!("Google/{}", product(channel))), chromium("Chromium").map(String::from)];
        let folders = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"].map(std::env::var_os);
        let inside = |product: String| {
            folders
                .iter()
                .flatten()
                .map(move |folder| PathBuf::from(folder).join(&product).join("Application/chrome.exe"))
        };
        products.into_iter().flatten().flat_map(inside).chain(chromium("chrome.exe").map(PathBuf::from)).collect()
    } else {
        let suffix = linux_suffix(channel);
        let mut all =
            vec![format!("/opt/google/chrome{suffix}/chrome").into(), format!("google-chrome{suffix}").into()];
        if stable {
            all.extend(["google-chrome-stable", "chromium", "chromium-browser"].map(PathBuf::from));
            let flatpaks = [dirs::data_dir(), Some("/var/lib".into())];
            for folder in flatpaks.iter().flatten() {
                all.extend(FLATPAKS.map(|id| folder.join("flatpak/exports/bin").join(id)));
            }
            all.extend(["/usr/bin/chromium", "/usr/bin/chromium-browser", "/snap/bin/chromium"].map(PathBuf::from));
        }
        all
    }
}

const FLATPAKS: [&str; 2] = ["com.google.Chrome", "org.chromium.Chromium"];

/// The profiles that a person's own browser may be running on, best first.
pub fn personal_profiles(channel: Channel) -> Vec<PathBuf> {
    let (base, chrome, chromium) = if cfg!(target_os = "macos") {
        (dirs::config_dir(), format!("Google/{}", product(channel)), "Chromium")
    } else if cfg!(windows) {
        (dirs::data_local_dir(), format!("Google/{}/User Data", product(channel)), "Chromium/User Data")
    } else {
        (dirs::config_dir(), format!("google-chrome{}", linux_suffix(channel)), "chromium")
    };
    let mut all: Vec<_> = base.iter().map(|base| base.join(&chrome)).collect();
    if channel == Channel::Stable {
        all.extend(base.map(|base| base.join(chromium)));
        let confined = [
            "snap/chromium/common/chromium",
            ".var/app/com.google.Chrome/config/google-chrome",
            ".var/app/org.chromium.Chromium/config/chromium",
        ];
        all.extend(dirs::home_dir().iter().flat_map(|home| confined.map(|path| home.join(path))));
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
