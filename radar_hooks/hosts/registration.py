from radar_hooks.hosts.spec import HostSpec


def server_name(host: HostSpec) -> str:  # OLD NAME (whole file): use host.headless_arguments()
    return host.layout.server_name(host)
