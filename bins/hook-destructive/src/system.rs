//! Disks, and the machine as a whole.

use std::path::Path;

use hookset::effects::{Location, Run, Target, WriteKind};
use hookset_guard::{Scene, among, commands, matches_any};

use crate::options::{Finding, Rule};
use crate::zones::Zones;

/// What lies in `/dev` and stores nothing.
const HARMLESS_DEVICES: &str = "null zero full random urandom std* fd tty* cu.* pts ptmx console kmsg log shm \
    mqueue tcp udp serial* rfcomm* clipboard dsp audio video* fb* gpio* i2c* spidev* hidraw* input lp* usb";

const FILE_ERASERS: &str = "shred srm wipe sdelete";

const USE_AN_IMAGE: &str = "Work on an image file in a temp folder, or leave this to the user.";
const LEAVE_IT: &str = "Tell the user why it is needed, and leave it to them.";

commands! {
    /// The commands of each program that erase a disk, a volume or a file beyond recovery.
    fn erasing -> () {
        "shred" | "srm" | "wipe" | "sdelete" | "blkdiscard" | "mkswap" | "lvremove" | "vgremove"
        | "pvremove" => "*",
        "mkfs" => "*",
        "wipefs" => "+-a|--all|-o|--offset !-n|--no-act",
        "fdisk" | "gdisk" | "cfdisk" | "sfdisk" => "* !-l|--list|-d|--dump|-J|--json|-s|-x|-V|-n|--no-act",
        "sgdisk" => "+-Z|--zap-all|-z|--zap|-o|--clear|-d|--delete !-P|--pretend",
        "parted" => ".. mklabel|mktable|mkpart|rm|resizepart",
        "badblocks" => "+-w",
        "hdparm" => "+--security-erase|--security-erase-enhanced",
        "nvme" => "format|sanitize",
        "mdadm" => "+--zero-superblock|--create",
        "cryptsetup" => "luksformat|erase|lukserase",
        "zfs" | "zpool" => "destroy|rollback|labelclear !-n",
        "btrfs" => "sub* del*",
        "diskutil" => "erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat; apfs delete*|erase*",
        "tmutil" => "delete*",
        "vssadmin" => "delete",
        "format" => "?:",
        "diskpart" | "format-volume" | "clear-disk" | "remove-partition" => "!-whatif",
    }
}

const NO_JOBS: &str = "delete all of the user's scheduled jobs";
const STOP: &str = "shut down or restart the machine";

commands! {
    /// The commands of each program that take something from the whole machine, and what they do.
    fn disrupting -> &'static str {
        "shutdown" => "!-c|-k|--show $; !-c|-k [!/]*; .. /[srpg]" => STOP,
        "reboot" | "halt" | "poweroff" => "!-w|--wtmp-only" => STOP,
        "stop-computer" | "restart-computer" => "!-whatif" => STOP,
        "init" | "telinit" => "0|6" => STOP,
        "systemctl" | "loginctl" | "launchctl" => "reboot|soft-reboot|poweroff|halt|kexec !--dry-run" => STOP,
        "crontab" => "+-r; /dev/null" => NO_JOBS,
        "userdel" | "deluser" =>
            "+-r|--remove|--remove-home|--remove-all-files" => "delete a user's home folder",
        "wsl" => "+--unregister" => "delete a Linux installation with all its files",
    }
}

pub(crate) fn judge(zones: &Zones, run: &Run) -> Option<Finding> {
    if let Some(what) = disrupting(run).or_else(|| installs_empty_crontab(run).then_some(NO_JOBS)) {
        return Some(Finding::deny(Rule::System, format!("{} would {what}", Scene::quote(run)), LEAVE_IT));
    }
    erasing(run)?;
    let is_scratch = |word| zones.is_disposable(&run.target(word));
    if !run.operands().is_empty() && run.operands().iter().all(is_scratch) {
        return None;
    }
    let advice = if run.is("shred") { "Delete single files with `rm`." } else { USE_AN_IMAGE };
    let finding =
        Finding::deny(Rule::Disk, format!("{} would erase data for good", Scene::quote(run)), advice);
    let paths: Vec<_> = run.operands().iter().map(|word| run.target(word).real()).collect();
    let is_of_files = among(run.canonical(), FILE_ERASERS) || paths.iter().any(|path| path.is_file());
    let finding = finding
        .final_if(!is_of_files || paths.iter().any(|path| is_device(path) || zones.is_catastrophic(path)));
    Some(match run.operands() {
        [only] => finding.at(run.target(only).real()),
        _ => finding,
    })
}

fn installs_empty_crontab(run: &Run) -> bool {
    run.is("crontab")
        && run.input.as_ref().is_some_and(|table| table.trim().is_empty())
        && !run.has("-l -e")
        && run.operands().iter().all(|word| word == "-")
}

/// Writes to devices, by whichever program, and fork bombs.
pub(crate) fn judge_effects(zones: &Zones) -> Vec<Finding> {
    let mut findings = Vec::new();
    for write in zones.each(&zones.effects.writes).filter(|write| write.kind != WriteKind::Folder) {
        let harm =
            |what: &str| format!("{} would {what} {}", zones.subject(write.by), write.target.path.display());
        let by_dd = zones.effects.run(write.by).is_some_and(|run| run.is("dd"));
        if is_device(&write.target.path) || (by_dd && is_device(&write.target.real())) {
            findings.push(
                Finding::deny(Rule::Disk, harm("overwrite the device"), USE_AN_IMAGE)
                    .at(&write.target.path)
                    .final_if(true),
            );
        } else if by_dd && is_named_like_a_device(&write.target) {
            findings.push(Finding::ask(Rule::Disk, harm("overwrite what may be a device,"), USE_AN_IMAGE));
        } else if write.target.path == Path::new("/proc/sysrq-trigger") {
            findings.push(Finding::deny(Rule::System, harm("halt or crash the machine through"), LEAVE_IT));
        }
    }
    if zones.effects.fork_bomb {
        let harm = "this call would start copies of a function without end, until the machine stalls";
        findings.push(
            Finding::deny(Rule::System, harm, "Start a fixed number of processes instead.").final_if(true),
        );
    }
    findings
}

fn is_device(path: &Path) -> bool {
    let name = path.strip_prefix("/dev").ok().and_then(|rest| rest.iter().next()?.to_str());
    name.is_some_and(|name| !matches_any(name, HARMLESS_DEVICES))
        || path.to_str().is_some_and(|path| path.contains("PhysicalDrive"))
}

fn is_named_like_a_device(target: &Target) -> bool {
    let spelt = target.path.to_string_lossy().to_ascii_lowercase();
    target.location == Location::Unknown
        && !spelt.contains(['/', '.'])
        && matches_any(&spelt, "*dev* *disk* *drive*")
}
