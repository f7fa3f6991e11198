"""Folders that all hold the window of label_files, in each way that tools write it."""

import numpy as np
from label_files import (
    CORNERS,
    PHOTO,
    RLE,
    SIZE,
    as_base64,
    brush,
    coco,
    cvat,
    label_studio,
    labelme,
    mask,
    quoted,
    via,
    voc,
)

OUTLINE = "0 0.1 0.25 0.5 0.25 0.5 0.5 0.1 0.5"
VIA_BOX = {"name": "rect", "x": 6, "y": 10, "width": 24, "height": 10}
WITH_A_POINT = coco()
WITH_A_POINT["annotations"] += coco(segmentation=[[]], bbox=[], keypoints=[1, 1, 2])["annotations"]
FOLDERS = {
    "coco polygon": {"c.json": coco(segmentation=[np.ravel(CORNERS).tolist()])},
    "coco rle": {"annotations/instances_default.json": coco(segmentation=RLE)},
    "cvat coco mask": {"c.json": coco(segmentation=RLE, iscrowd=1, attributes={})},
    "coco plain rle": {
        "c.json": coco(segmentation={"size": SIZE, "counts": [250, *[10, 30] * 23, 10, 1220]})
    },
    "coco box, Windows path": {"result.json": coco("C:\\Users\\x\\A.JPG")},
    "label studio": {"result.json": coco("/data/local-files/?d=x%2Fa.jpg")},
    "labelme polygon": {"a.json": labelme("polygon", CORNERS)},
    "labelme rectangle": {"a.json": labelme("rectangle", [[30, 20], [6, 10]])},
    "labelme mask": {
        "a.json": labelme("mask", [[6, 10], [29, 19]], mask=as_base64(np.ones((10, 24), np.uint8)))
    },
    "labelme embedded": {
        "b.json": labelme("polygon", CORNERS, imagePath="b.png", imageData=as_base64(PHOTO))
    },
    "via 1": {"via.json": via(VIA_BOX, version=1)},
    "via 2 project": {
        "via.json": {
            "_via_img_metadata": via(
                {
                    "name": "polygon",
                    "all_points_x": [6, 30, 30, 6],
                    "all_points_y": [10, 10, 20, 20],
                },
                {"class": {"window": True}, "remark": "old"},
            )
        }
    },
    "cvat polygon": {"a.xml": cvat('polygon points="6,10;30,10;30,20;6,20"')},
    "cvat turned box": {"a.xml": cvat('box xtl="13" ytl="3" xbr="23" ybr="27" rotation="90"')},
    "cvat mask": {"a.xml": cvat('mask rle="24, 240" left="6" top="9" width="24" height="11"')},
    "yolo": {
        "labels/a.txt": OUTLINE + "\n\n",
        "data.yaml": 'train: "D:\\x\\images"\nnames: [Window]',
    },
    "yolo box": {"labels/a.txt": "1 0.3 0.375 0.4 0.25", "classes.txt": "door\nwindow\n"},
    "masks": {"masks/a.png": mask(2), "classes.txt": "background\ndoor\nwindow"},
    "black and white": {"masks/a.png": mask(255), "classes.txt": "_background_\nwindow"},
    "roboflow masks": {
        "images/a_mask.png": mask(1),
        "_classes.csv": "Pixel Value, Class\n0, background\n1, window",
    },
    "cvat masks": {
        "SegmentationClass/a.png": mask((9, 8, 7), (0, 0, 0)),
        "labelmap.txt": "# label:color_rgb:parts:actions\nbackground:0,0,0::\nwindow:9,8,7::",
    },
    "cvat coco turned box": {
        "c.json": coco(segmentation=[], bbox=[13, 3, 10, 24], attributes={"rotation": 90.0})
    },
    "cvat early mask": {"a.xml": cvat('mask rle="0, 240" left="6" top="10" width="23" height="9"')},
    "cvat group with a mask": {
        "a.xml": cvat(
            'mask rle="0, 120" left="6" top="10" width="24" height="5" group_id="1"',
            'box xtl="6" ytl="15" xbr="30" ybr="20" group_id="1"',
            'mask rle="0" left="0" top="0" width="1" height="1"',
        )
    },
    "via coco with a point": {"c.json": WITH_A_POINT},
    "label studio without its copies": {
        "result.json": coco()
        | {"images": [{"id": 0, "file_name": "images/0f3a9c1e__7be2d410-a.jpg", "height": None}]}
    },
    "label studio yolo": {
        "labels/7be2d410-a.txt": OUTLINE,
        "classes.txt": "door\nwindow\n",
        "notes.json": {"categories": [{"id": "1", "name": "door"}, {"id": 0, "name": "window"}]},
    },
    "labelme moved mask": {
        "a.json": labelme(
            "mask", [[5.7, 9.6], [28.7, 18.6]], mask=as_base64(np.ones((10, 24), bool))
        )
    },
    "via numbered options": {
        "via.json": {
            "_via_img_metadata": via(VIA_BOX, {"kind": "2"}),
            "_via_attributes": {"region": {"kind": {"options": {"1": "Door", "2": "Window"}}}},
        }
    },
    "labelme voc": {
        "SegmentationClass/a.png": mask(1),
        "SegmentationObject/a.png": mask(1),
        "SegmentationClassVisualization/a.jpg": PHOTO,
        "labels.txt": "__ignore__\n_background_\nwindow",
    },
    "labelme sizes as text": {"a.json": labelme("polygon", CORNERS, imageHeight="40")},
    "roboflow masks from a spreadsheet": {
        "images/a_mask.png": mask(1),
        "_classes.csv": 'Pixel Value;Class\n0; background\n;\n"1";"window";a remark',
    },
    "labelmap without colours": {
        "SegmentationClass/a.png": mask(2),
        "labelmap.txt": "background:::\n\nignore:::\nwindow:::",
    },
}

PERCENT = {"x": 10, "y": 25, "width": 40, "height": 25, "rotation": 0}
ORIGINAL = {"original_width": 60, "original_height": 40}
RECTANGLE = {"value": PERCENT | {"rectanglelabels": ["Window"]}}
DOOR = {"value": PERCENT | {"rectanglelabels": ["Door"]}}
VOC_BOX = "<bndbox><xmin>6</xmin><ymin>10.0</ymin><xmax>30</xmax><ymax>20</ymax></bndbox>"
FOLDERS |= {
    "voc": {"Annotations/a.xml": voc(VOC_BOX), "ImageSets/Main/window_train.txt": "a 1"},
    "voc renamed": {"a.xml": voc(VOC_BOX, name="IMG_1.jpg", width=0)},
    "voc polygon": {
        "a.xml": voc(
            "<polygon><x1>6</x1><y1>10</y1><x2>30</x2><y2>10</y2>"
            "<x3>30</x3><y3>20</y3><x4>6</x4><y4>20</y4></polygon>"
        )
    },
    "voc turned box": {
        "a.xml": voc(
            "<robndbox><cx>18</cx><cy>15</cy><w>10</w><h>24</h><angle>1.570796</angle></robndbox>"
        )
    },
    "cvat voc, whose boxes say less than its masks": FOLDERS["cvat masks"]
    | {"Annotations/a.xml": "<annotation><filename>a.jpg</filename></annotation>"},
    "label studio box": {"p.json": label_studio([RECTANGLE])},
    "label studio turned box": {
        "p.json": label_studio(
            [
                {
                    "value": RECTANGLE["value"]
                    | {"x": 50, "width": 100 / 6, "height": 60, "rotation": 90}
                }
            ]
        )
    },
    "label studio polygon, labelled apart": {
        "p.json": label_studio(
            [
                {"id": "r", "value": {"points": [[10, 25], [50, 25], [50, 50], [10, 50]]}},
                {"id": "r", "value": {"labels": ["window"]}},
                {"type": "relation", "from_id": "r", "to_id": "r"},
                {"id": "s", "value": {"choices": ["sunny"]}},
            ]
        )
    },
    "label studio brush": {
        "p.json": label_studio([{"value": {"rle": brush(mask(255)), "brushlabels": ["window"]}}])
    },
    "label studio annotated twice": {"p.json": label_studio([DOOR], [RECTANGLE])},
    "label studio json-min": {
        "p.json": [
            {"image": "https://x.invalid/a.jpg?s=1", "id": 1, "annotator": 1}
            | {"label": [RECTANGLE["value"] | ORIGINAL]}
        ]
    },
    "label studio csv": {
        "p.csv": "annotator,id,image,label\n1,1,/data/local-files/?d=a.jpg,"
        + quoted([RECTANGLE["value"] | ORIGINAL])
    },
    "via csv": {
        "via.csv": "filename,file_attributes,region_shape_attributes,region_attributes\n"
        f"a.jpg,{{}},{quoted(VIA_BOX)},{quoted({'type': 'window'})}"
    },
    "table": {"b.txt": "images/a.jpg,6,10,30,20,Window,\n\n"},
    "table, class first": {"b.tsv": "a.jpg\twindow\t6\t10\t30\t20"},
    "table of tensorflow": {
        "b.csv": "filename,width,height,class,xmin,ymin,xmax,ymax\na.jpg,60,40,window,6,10,30,20"
    },
    "table of makesense": {
        "b.csv": "label_name,bbox_x,bbox_y,bbox_width,bbox_height,image_name,image_width,"
        "image_height\nwindow,6,10,24,10,a.jpg,60,40"
    },
    "table from a spreadsheet": {
        "b.csv": "Boxes\n;;;;;\nImage;X0;Y0;X1;Y1;Label\na;0,1;0,25;0,5;0,5;window\n;;;;;"
    },
    "table of centres": {"b.csv": "file,class,cx,cy,w,h\na.jpg,window,18,15,24,10"},
    "table of keras": {"_annotations.txt": "a.jpg 6,10,30,20,1", "_classes.txt": "door\nwindow"},
    "table for each photo": {"labels/a.txt": "window 6 10 30 20"},
    "yolo in another folder": {
        "boxes/a.txt": OUTLINE,
        "boxes/README.txt": "Our labels",
        "obj.names": "window",
    },
    "labelme turned box": {"a.json": labelme("rotation", CORNERS)},
    "labelme among other files": {
        "a.json": labelme("polygon", CORNERS),
        "gone.json": labelme("polygon", CORNERS, imagePath="gone.jpg"),
        "b.xml": "<object/><object/>",
        "settings.json": "// a comment\n{}",
        "images/a.txt": "A house",
    },
    "coco with captions": {"c.json": coco(), "captions.json": coco(caption="A house")},
    "coco twice, and as via": {"c.json": coco(), "d.json": coco(segmentation=RLE)}
    | FOLDERS["via 1"],
    "black is the background": {
        "labels/a.png": mask((0, 0, 128), (0, 0, 0)),
        "labelmap.txt": "various:0,0,0::\nwindow:0,0,128::",
    },
    "halved after labelling": {
        "a.json": labelme("rectangle", [[12, 20], [60, 40]], imageHeight=80, imageWidth=120)
    },
    "halved after masking": {
        "masks/a.png": mask(1).repeat(2, 0).repeat(2, 1),
        "classes.txt": "background\nwindow",
    },
}
