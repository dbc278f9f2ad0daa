from support.machine import write_notes


def test_doctor_points_out_other_machines(machine, second_machine, vault):
    second_machine.settings.write_text("{}")
    second_machine.failed_checks()
    write_notes(
        vault,
        {".radar/machines/nas.json": '{"machine": "nas", "version": "99.0.0", "mode": "semantic"}'},
    )
    said = machine.run("doctor").stdout
    assert all(
        part in said
        for part in ("beta is failing", "alpha is behind", "alpha lacks the better search")
    )
