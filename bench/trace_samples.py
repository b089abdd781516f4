"""Generated traces, in each format that skedge reads."""

import json
import random
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

EPOCH = datetime(2024, 3, 1)
chance = random.Random(1)
draw = chance.randrange


def date(seconds: float, pattern: str) -> str:
    return (EPOCH + timedelta(seconds=seconds)).strftime(pattern)


def sacct(i: int, t: float) -> str:
    submit, start, end = (date(t + s, "%Y-%m-%dT%H:%M:%S") for s in (0, 9, 10 + draw(9999)))
    return (
        f"{i}|job{draw(99)}|user{draw(200)}|{submit}|{start}|{end}|COMPLETED|{1 + draw(64)}|"
        f"{1 + draw(64)}G|1-00:00:00"
    )


def haproxy(i: int, t: float) -> str:
    accepted, took = date(t - chance.random(), "%d/%b/%Y:%H:%M:%S.%f")[:-3], draw(900)
    return (
        f"Mar  1 00:00:00 lb haproxy[374]: 10.0.0.1:{draw(65536)} [{accepted}] www app/s{draw(9)} "
        f"0/0/1/{took}/{took + 2} 200 {draw(99999)} - - ---- 4/4/3/1/0 0/0 "
        f'"GET /api/v{draw(9)}/items/{i}?page=2 HTTP/1.1"'
    )


def nginx(i: int, t: float) -> str:
    took = chance.random()
    return (
        f'10.0.0.1 - - [{date(t, "%d/%b/%Y:%H:%M:%S")} +0000] "GET /items/{i} HTTP/1.1" 200 59 "-" '
        f'"curl/8.0" {draw(999)} {took:.3f} [web-80] [] 10.1.0.{draw(9)}:80 59 {took:.3f} 200 '
        f"{chance.getrandbits(128):032x}"
    )


def mooncake(_: int, t: float) -> str:
    blocks = [draw(99999) for _ in range(draw(50))]
    fields = {"timestamp": int(t * 1000), "input_length": 1 + draw(30000)}
    return json.dumps(fields | {"output_length": draw(999), "hash_ids": blocks})


def alibaba(i: int, t: float) -> str:
    start = 1 + int(t) + draw(9999)
    return f"M{draw(9)},{draw(99)},j_{i},1,Terminated,{start},{start + draw(300)},100,0.2"


def size() -> float:
    return chance.expovariate(1 / 150)


Row = Callable[[int, float], str]
# A name is the format's, then any variant after a comma.
SAMPLES: dict[str, tuple[str, Row]] = {
    "native, 17 digits": ("arrival,work", lambda _, t: f"{t},{size()}"),
    "native, 3 decimals": ("arrival,work", lambda _, t: f"{t:.3f},{size():.3f}"),
    "native, integers": ("arrival,work", lambda i, _: f"{i},{draw(1000)}"),
    "native, 6 columns": (
        "arrival,work,data_mbit,deadline,class,node",
        lambda _, t: f"{1.7e9 + t:.6f},{size():.3f},{size():.2f},30,c{draw(20)},server{draw(10)}",
    ),
    "native, all quoted": (
        '"arrival","work"',
        lambda _, t: f'"{t:.6f}","{size():.6f}"',
    ),
    "native, JSON Lines": (
        "",
        lambda _, t: f'{{"arrival": {t:.6f}, "work": {size():.3f}, "class": "a"}}',
    ),
    "swf": (
        "; Version: 2.2",
        lambda i, t: (
            f"{i} {int(t)} 5 {draw(9999)} {1 + draw(64)} -1 -1 8 7200 -1 1 {draw(99)} "
            "1 -1 1 1 -1 -1"
        ),
    ),
    "sacct": (
        "JobID|JobName|User|Submit|Start|End|State|NCPUS|ReqMem|Timelimit",
        sacct,
    ),
    "haproxy": ("", haproxy),
    "nginx": ("", nginx),
    "azure-llm": (
        "TIMESTAMP,ContextTokens,GeneratedTokens",
        lambda _, t: f"{date(t, '%Y-%m-%d %H:%M:%S.%f')}0,{1 + draw(8000)},{draw(99)}",
    ),
    "azure-functions": (
        "app,func,end_timestamp,duration",
        lambda _, t: f"{draw(20):064x},{draw(20):064x},{t + 9},{chance.random():.3f}",
    ),
    "alibaba-2017": (
        "",
        lambda i, t: f"{1 + int(t)},{2 + int(t) + draw(300)},{i},{i},{draw(99)},Terminated,50,0.01",
    ),
    "alibaba-2018": ("", alibaba),
    "alibaba-gpu": (
        "name,cpu_milli,memory_mib,qos,creation_time,deletion_time,scheduled_time",
        lambda i, t: f"pod-{i},{draw(32000)},{draw(65536)},LS,{t:.0f},{t + size():.0f},{t:.0f}",
    ),
    "alibaba-genai": (
        "gmt_create,predict_type,predict_status,exec_time_seconds,checkpoint_model_version_id",
        lambda _, t: f"{date(t, '%Y-%m-%d %H:%M:%S')},TXT_2_IMG,SUCCEED,{draw(99)}.0,M{draw(99)}",
    ),
    "mooncake": ("", mooncake),
    "raycloudsim": (
        "TaskName,GenerationTime,TaskID,TaskSize,CyclesPerBit,TransBitRate,DDL,SrcName",
        lambda i, t: f"t{i},{t:.1f},{i},{1 + draw(99)},{1 + draw(999)},40,60,n{draw(25)}",
    ),
}


def write(path: Path, header: str, row: Row, megabytes: float) -> None:
    with path.open("w") as file:
        written, count, now = file.write(header + "\n"), 0, 0.0
        while written < megabytes * 1e6:
            count, now = count + 1, now + chance.expovariate(20)
            written += file.write(row(count, now) + "\n")
