"""A small vault of operations notes, with prompts as people type them, all model-labelled.

Run as a script, it writes the set to a folder in the BEIR layout.
"""

import json
import sys
from pathlib import Path

# A title, its text, then the prompts that it answers.
_SET = """
NAS export
/srv/media is mounted by NFS 4.1 from the Synology. SMB lost locks under load, so we switched in May. The entry is in /etc/fstab with the option x-systemd.automount.
? the media folder is empty again after the reboot, how did we mount that thing?
? warum nehmen wir eigentlich NFS und nicht SMB?

Nächtliche Sicherung
Das Netzlaufwerk wird jede Nacht um zwei Uhr mit restic auf die Storagebox gesichert. Wir behalten 7 tägliche und 12 monatliche Stände. Die Wiederherstellung wurde im März geprüft.
? Kannst du mal nachsehen, wie lange wir die Sicherungen aufheben?
? Ich habe aus Versehen einen Ordner auf dem Laufwerk gelöscht. Wie geht die Wiederherstellung?
? restic says the repository is locked, what should I do

Drucker im Büro
Der Brother im zweiten Stock braucht den Treiber brlaser. Bei Papierstau die hintere Klappe öffnen. Der Toner liegt im Schrank neben der Küche.
? Der Drucker spinnt schon wieder, was haben wir letztes Mal gemacht?
? Wo liegt der Toner?

Certificates
Caddy renews the TLS certificates through a DNS challenge. Renewal failed once because the API token had expired; it now lives in the password manager and lasts a year.
? the browser complains that our certificate has expired, can you look into it?
? how does the renewal work on the reverse proxy

VPN
WireGuard listens on UDP 51820 on the router. Each laptop has its own peer. In hotel networks lower the MTU to 1280, or pages hang while ping works.
? I'm in a hotel and pages hang as soon as the tunnel is up, any idea?
? add a new wireguard peer for the spare laptop please

Postgres upgrade
We went from 14 to 16 with pg_upgrade --link, with ten minutes of downtime. Run ANALYZE afterwards, or the planner picks terrible plans. The extension postgis must be installed first.
? queries got really slow since we upgraded postgres, what could be the reason
? Wie viel Downtime hatten wir beim letzten Upgrade der Datenbank?

Plattenplatz auf dem Buildserver
Die Platte läuft voll, weil alte Docker-Images liegen bleiben. Ein Timer räumt sonntags mit docker system prune auf. Volumes werden nie automatisch gelöscht.
? Auf dem Buildserver ist kein Platz mehr, bitte kümmere dich darum
? is it safe to prune docker volumes on that box?

Why we chose SQLite
The inventory tool has one writer and under a million rows. A database server would be one more thing to patch and back up. Revisit if a second machine has to write.
? should we move the inventory over to a proper database server?
? remind me why sqlite

Mail delivery
Invoices landed in spam until we added DKIM and a strict SPF record. The relay allows 500 messages an hour.
? customers say our invoices end up in their spam folder
? what's the hourly limit on the mail relay again?

USV
Die unterbrechungsfreie Stromversorgung hält etwa 18 Minuten. Bei Stromausfall fährt NUT nach fünf Minuten erst die VMs und dann den Host herunter. Der Akku wurde 2025 getauscht.
? Was passiert mit den Servern bei einem Stromausfall?
? wann haben wir den Akku zuletzt getauscht

Monitoring
Prometheus scrapes every 30 seconds and keeps 90 days. Alerts go to the phone through ntfy. The disk alert fires at 85 percent.
? I didn't get an alert when the disk filled up, where do those go?
? how long does prometheus keep its data

Gäste-WLAN
Gäste landen im VLAN 30 und erreichen nur das Internet. Das Kennwort wechselt jedes Quartal und hängt am Empfang.
? Morgen kommt Besuch, wie kommen die ins WLAN?
? can a guest on vlan 30 reach the printer?

Deploying the shop
Tag a release, wait for the pipeline, then switch the blue and green slots. Migrations run before the switch and must work with the old code. Never deploy on Friday afternoon.
? I'd like to ship the new checkout today, what are the steps to deploy the shop?
? do migrations run before or after we switch slots

Urlaubsvertretung
Im August übernimmt die Buchhaltung die Freigabe der Rechnungen. Dringende Störungen gehen an die Rufbereitschaft, deren Nummer im Kalender steht.
? Wer gibt im August die Rechnungen frei?
? wie erreiche ich die Rufbereitschaft

Proxmox cluster
Three nodes. With one node down we keep quorum; with two, run pvecm expected 1. Live migration needs the same CPU type on both sides.
? two nodes are down and I can't start any VM, it says something about quorum
? live migration keeps failing between the old and the new node

Time drift
The Kerberos logins failed because the clock of the domain controller was seven minutes off. chrony now syncs against the router.
? nobody can log in this morning, kerberos says clock skew too great
? which server does chrony use

Heizungssteuerung
Home Assistant regelt die Thermostate über Zigbee. Nach einem Neustart muss der Stick manchmal neu eingesteckt werden. Nachts wird auf 17 Grad abgesenkt.
? Die Heizung reagiert seit dem Neustart nicht mehr
? zigbee devices all show as unavailable, have we seen that before?

Domain registrar
All domains renew automatically in November and are paid with the company address. The nameservers are elsewhere, so a transfer does not touch DNS.
? when are the domains up for renewal?
? would a transfer to another registrar break our DNS

Hosting costs
The two cloud servers cost 38 euros a month, object storage about 6. Traffic above 20 TB is billed extra.
? how much are we paying for hosting at the moment?
? is outgoing traffic included in the price

SSH access
Only keys, no passwords, and no root login. Everything goes through the bastion with ProxyJump. fail2ban blocks an address for an hour after three tries.
? I think I got myself locked out of the bastion after a few wrong tries
? set up ssh access for the new colleague

Scanner und Ablage
Der Scanner legt PDFs in den Eingangsordner, Paperless macht die Texterkennung. Steuerunterlagen müssen zehn Jahre aufbewahrt werden.
? Wie lange müssen wir die Unterlagen für die Steuer aufbewahren?
? paperless doesn't pick up new scans anymore

Redis evictions
Sessions vanished because the cache and the sessions shared one instance with allkeys-lru. They have separate instances now.
? users get logged out at random, could it be redis?
? why do we have two redis instances

Sourdough
Feed the starter the evening before. 500 g flour, 350 g water, 10 g salt. Bake at 240 degrees with the lid on for 25 minutes.
? how much water goes into the sourdough?

ZFS pool
The pool tank is a mirror of two disks and is scrubbed monthly. To replace a faulted disk use its id, never sdb, and wait for the resilver.
? one of the disks shows as faulted, how do I replace it?
? Wie oft läuft der Scrub?
"""  # noqa: E501


def entries() -> list[tuple[str, str, list[str]]]:
    blocks = [block.split("\n") for block in _SET.strip().split("\n\n")]
    return [(title, text, [prompt[2:] for prompt in prompts]) for title, text, *prompts in blocks]


def write(folder: Path) -> Path:
    notes = [{"_id": title, "title": title, "text": text} for title, text, _ in entries()]
    asked = [(prompt, title) for title, _, prompts in entries() for prompt in prompts]
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in (
        ("corpus", notes),
        ("queries", [{"_id": prompt, "text": prompt} for prompt, _ in asked]),
    ):
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    labels = "".join(f"{prompt}\t{title}\t1\n" for prompt, title in asked)
    (folder / "qrels.tsv").write_text("query-id\tcorpus-id\tscore\n" + labels, encoding="utf-8")
    return folder


if __name__ == "__main__":
    write(Path(sys.argv[1]))
