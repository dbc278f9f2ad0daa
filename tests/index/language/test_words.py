"""Technical terms, characters that nobody sees, and scripts other than Latin."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.machine import paths_in

from radar_hooks.index.build import sections
from radar_hooks.index.language import analysis, unseen


def finds(asked, written):
    wanted = set(analysis.terms(asked))
    return bool(wanted & set(sections.Analyser().terms(written).split()))


@pytest.mark.parametrize(
    ("asked", "written"),
    [
        ("C++", "(C/C++),"),
        ("c++", "C++17"),
        ("C++", "C++-Compiler"),
        ("C++", r"C\+\+"),
        ("F#", "**F#**."),
        ("C#", "用C#写"),
        (".NET", "ASP.NET"),
        (".net", "(.NET-Core)"),
        (".NET", ".NET8.0"),
        ("3.12", "3.12.4"),
        ("3.12", "python3.12.4"),
        ("3.12", "v3.12.0rc1"),
        ("172.19.44.", "172.19.44.7:8080"),
        ("Verteilerkasten", "Ver\u00adtei\u00adler\u00adkas\u00adten"),
        ("Ver\u200btei\u200dler", "Ver&shy;teiler"),
        ("PROJ\u20114711", "PROJ-4711"),
        ("maxPoolSize", r"MAX\_POOL\_SIZE"),
        ("ssh", r"C:\Users\me\.ssh"),
        ("refused", "\x1b[1;31mrefused\x1b(B\x1b[m"),
        ("\x1b[38:5:9mrefused", "\x1b]8;;file:///x\x1b\\refused\x1b]8;;\x1b\\"),
        ("Docker", "Docker™"),
        ("Traefik", "我们用Ｔｒａｅｆｉｋ做"),
        ("3.12", "３．１２．４"),
        ("サーバ", "ｻｰﾊﾞｰ"),
        ("Loki", "Loki에"),
        ("同期", "ノートを同期する"),
        ("猫", "我的猫很胖"),
        ("키", "키를"),
        ("키는", "키를"),
        ("배포가", "배포는"),
        ("경로", "파일경로를"),
        ("ไฟล์", "บันทึกไฟล์แล้ว"),
        ("ปี", "ทุกปีใหม่"),
        ("নোট", "নোটগুলো"),
        ("নোটের", "নোট"),
        ("कुंजी", "कुंजी।"),
        ("كتاب", "والكِتَاب"),
        ("заметка", "заметками"),
        ("заметка", "заметок"),
        ("настройка", "настроек"),
        ("запись", "записей"),
        ("учёт", "учета"),
        ("замок", "замо\u0301к"),
        ("izmir", "İzmir'de"),
        ("ISPARTA", "ısparta"),
    ],
)
def test_what_is_found(asked, written):
    assert finds(asked, written)
    assert set(analysis.note_terms(written)) == set(sections.Analyser().terms(written).split())


@pytest.mark.parametrize(
    ("asked", "written"),
    [
        ("C#", "C++"),
        ("C#", "F#"),
        ("C#", "page.c#anchor"),
        (".NET", "example.net"),
        (".NET", "net"),
        (".NET", ".netrc"),
        ("3.1", "3.12.4"),
        ("3.12.4", "3.12.5"),
        ("12.4", "3.12.4"),
        ("172.19.4", "172.19.44.7"),
        ("同期", "同じ期間"),
        ("경로", "경고"),
        ("ข้าว", "ข่าว"),
    ],
)
def test_what_is_not_found(asked, written):
    assert not finds(asked, written)


@given(st.text("aC+#.\\_ \n\x1b[]1m\a&;\u00ad\u0301\u200d数は를키ั้กো্ёьΣİﾞﷺ"))
def test_any_text_keeps_its_lines_and_gives_usable_terms(text):
    assert unseen.for_showing(text).count("\n") == text.count("\n")
    assert all(term.split() == [term] for term in analysis.note_terms(text))


def test_a_phrase_of_common_words_is_found_with_its_line(searcher):
    searcher.add(
        {
            "sign.md": "# Rack\n\nThe sign is red.\n\nDo not do this again.\n",
            "near.md": "# Shelf\n\nDo this again, and do not stop.\n",
        }
    )
    for asked in ('"do not do this again"', "do not do this again", "red “not do this”"):
        assert [(hit["path"], hit["line"]) for hit in searcher.hits(asked)] == [("sign.md", 5)]
    assert searcher.search('"do not do this again"', paths=["infra"]) == []


def test_a_phrase_keeps_its_signs_and_needs_no_spaces(searcher):
    searcher.add(
        {
            "plus.md": "Our C++ style is not that of C#. 数据在据库里。\n",
            "sharp.md": "Our C# style is strict. 备份数据库。\n",
        }
    )
    assert searcher.search('"C# style"') == ["sharp.md"]
    assert searcher.search('"数据库"') == ["sharp.md"]


def test_a_hit_line_is_readable_even_after_an_edit(searcher):
    line = "Der Ver\u00adteiler meldet \x1b[31mE_FUSE_7\x1b[0m bei `grep a\\.b`.\n"
    searcher.add({"fuse.md": line})
    (searcher.folder / "fuse.md").write_text("Neu.\n" + line, encoding="utf-8")
    shown = searcher.ask("what is \x1b[1mE\\_FU\u200bSE\\_7\x1b[0m")
    assert shown.endswith("fuse.md:2 fuse: Der Verteiler meldet E_FUSE_7 bei `grep a\\.b`.")


def test_a_russian_verb_finds_its_participle(searcher):
    searcher.add({"made.md": "Архив создан вчера.\n", "stars.md": "Созвездие видно ночью.\n"})
    assert searcher.search("создать") == ["made.md"]


def test_a_heading_keeps_the_sign_of_its_last_word(searcher):
    searcher.add({"style.md": "# Style in C#\n\nBraces stand alone.\n"})
    assert [hit["title"] for hit in searcher.hits("C#")] == ["Style in C#"]


def test_a_long_line_without_spaces_is_cut_around_the_word(searcher):
    searcher.add({"long.md": "天气很好" * 100 + "备份数据库" + "天气很好" * 20 + "\n"})
    assert "备份数据库" in searcher.hits("数据库")[0]["snippet"]


# A note, a prompt that it answers, and one that shares only everyday words with it.
CONVERSATIONS = {
    "zh": (
        "我们每天凌晨三点自动备份数据库到对象存储。",
        "数据库是什么时候备份的？",
        "我们今天晚上去哪里吃饭？",
    ),
    "ja": (
        "証明書の更新は毎月一日に自動で実行されます。",
        "証明書はいつ更新されますか？",
        "この関数の名前は変更されますか？",
    ),
    "ko": (
        "운영 서버 배포는 금요일에 하지 않습니다.",
        "금요일에 서버를 배포해도 되나요?",
        "이 함수는 왜 동작하지 않습니다",
    ),
    "th": (
        "ระบบจะสำรองฐานข้อมูลทุกวันตอนตีสาม",
        "สำรองฐานข้อมูลตอนไหน",
        "ช่วยเขียนกลอนเกี่ยวกับทะเลให้ฉันทุกวัน",
    ),
    "bn": (
        "প্রতি রাতে ডাটাবেসের ব্যাকআপ নেওয়া হয়।",
        "ডাটাবেস ব্যাকআপ কখন হয়?",
        "সমুদ্র নিয়ে একটি কবিতা লেখা হয়?",
    ),
    "ru": (
        "Резервные копии базы данных создаются каждую ночь.",
        "Когда создаётся резервная копия базы?",
        "Напиши, пожалуйста, стихи про море и про ночь",
    ),
}


def test_the_hook_speaks_in_every_script_and_only_to_the_point(searcher):
    searcher.add({f"{name}.md": texts[0] for name, texts in CONVERSATIONS.items()})
    searcher.add({"chat.md": "好的，继续。はい、続けて。네, 계속. Да, продолжай."})
    for name, (_, related, unrelated) in CONVERSATIONS.items():
        assert paths_in(searcher.ask(related)) == [f"{name}.md"]
        assert searcher.ask(unrelated) == ""
    for steering in ("好的，继续", "はい、続けて", "네, 계속", "да, продолжай"):
        assert searcher.ask(steering) == ""
