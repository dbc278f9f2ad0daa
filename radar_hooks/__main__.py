from radar_hooks.faces.cli.cli import main

main()
