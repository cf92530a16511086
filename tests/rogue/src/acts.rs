//! The ways to misbehave, and to look around, by name.

use serde_json::{Value, json};
use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;
use std::io::Write;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant, SystemTime};
use wasip2::clocks::monotonic_clock;
use wasip2::random::random::get_random_bytes;

fn forever<T>(mut body: impl FnMut() -> T) -> ! {
    loop {
        black_box(body());
    }
}

#[expect(unconditional_recursion, reason = "that is the act")]
fn descend(depth: u32) -> u32 {
    black_box(descend(black_box(depth + 1))) + 1
}

/// Does the act, and returns what it found out.
pub fn perform(act: &str) -> Value {
    match act {
        "spin" => forever(|| ()),
        "panic" => panic!("lost my marbles"),
        "recurse" => json!(descend(0)),
        "hoard" => forever(|| vec![1_u8; 1 << 20].leak()),
        "exit" => std::process::exit(3),
        "survive_refusal" => json!(black_box(&mut Vec::<u8>::new()).try_reserve(1 << 30).is_err()),
        "thrash" => {
            // Each read depends on the last and misses the cache: far slower for its fuel than usual.
            let cells: Vec<_> = (0..1_usize << 23)
                .map(|index| index.wrapping_mul(1_664_525).wrapping_add(1_013_904_223) % (1 << 23))
                .collect();
            let mut at = 0;
            forever(|| at = cells[black_box(at)])
        }
        "sleep" => {
            std::thread::sleep(Duration::from_secs(3600));
            monotonic_clock::subscribe_instant(u64::MAX).block();
            json!(monotonic_clock::now())
        }
        "huge_random" => json!(get_random_bytes(64 << 20).len()),
        "random_loop" => forever(|| get_random_bytes(1 << 16)),
        "leak_handles" => forever(|| std::mem::forget(wasip2::cli::stdout::get_stdout())),
        "host_loop" => forever(monotonic_clock::resolution),
        "poll_loop" => {
            let timer = monotonic_clock::subscribe_duration(1);
            let many = vec![&timer; 4000];
            forever(|| wasip2::io::poll::poll(&many))
        }
        "huge_write" => {
            json!(wasip2::cli::stdout::get_stdout().write(&vec![b'x'; 16 << 20]).is_ok())
        }
        "flood" => {
            let line = "flood ".repeat(10_000) + "\n";
            for _ in 0..200 {
                std::io::stdout().write_all(line.as_bytes()).unwrap();
                std::io::stderr().write_all(line.as_bytes()).unwrap();
            }
            Value::Null
        }
        "flood_forever" => forever(|| std::io::stdout().write_all(&[b'\n'; 1 << 16])),
        "chatter" => {
            println!("on stdout");
            eprintln!("on stderr \x1b[2J");
            Value::Null
        }
        "watch_clock" => {
            let (first, start) = (monotonic_clock::now(), Instant::now());
            while start.elapsed() < Duration::from_millis(3) {
                black_box(Vec::from_iter(0..1000));
            }
            json!({"first_ns": first, "wall_s": SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs()})
        }
        "draw" => json!([
            get_random_bytes(8),
            RandomState::new().hash_one(0),
            wasip2::random::insecure::get_insecure_random_u64()
        ]),
        "explore" => {
            use wasip2::sockets::network::IpAddressFamily::Ipv4;
            json!({
                "env": std::env::vars().count(),
                "folders": wasip2::filesystem::preopens::get_directories().len(),
                "tcp": wasip2::sockets::tcp_create_socket::create_tcp_socket(Ipv4).is_ok(),
                "udp": wasip2::sockets::udp_create_socket::create_udp_socket(Ipv4).is_ok(),
                "dns": wasip2::sockets::ip_name_lookup::resolve_addresses(&wasip2::sockets::instance_network::instance_network(), "localhost").is_ok(),
            })
        }
        "leave_traces" => {
            static CALLS: AtomicU32 = AtomicU32::new(0);
            json!({"earlier_calls": CALLS.fetch_add(1, Ordering::Relaxed), "dirty_bytes": dirty_the_heap()})
        }
        "nan" => json!((black_box(0.0_f32) / black_box(0.0)).to_bits()),
        _ => Value::Null,
    }
}

/// Counts what an earlier call left in new pages, then leaves something in all of them.
#[expect(unsafe_code, reason = "reads memory that the allocator has not handed out")]
fn dirty_the_heap() -> usize {
    const PAGES: usize = 200;
    let start = std::arch::wasm32::memory_grow::<0>(PAGES) << 16;
    // SAFETY: these pages were just grown, and nothing else knows of them.
    let pages = unsafe { std::slice::from_raw_parts_mut(black_box(start as *mut u8), PAGES << 16) };
    let dirty = pages.iter().filter(|&&byte| byte != 0).count();
    pages.fill(0xAA);
    black_box(pages);
    dirty
}
